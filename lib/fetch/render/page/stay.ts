// The browser stops parsing a page that starts to leave, even if the request is then refused. The rest of it would be lost.

interface NavigateEvent extends Event {
  navigationType: string;
  sourceElement?: Element | null;
  destination: { url: string; sameDocument: boolean };
}

const withoutFragment = (url: string): string => url.split('#', 1)[0]!;

/** Cancels the ways of leaving that are no redirect: a reload, a click, a form, and a call to another program. */
export function stayOnPage(): void {
  const loadedAs = withoutFragment(location.href);
  HTMLFormElement.prototype.submit = () => {};
  window.addEventListener('submit', (event) => event.preventDefault());

  const { navigation } = window as { navigation?: EventTarget };
  if (!navigation) return;
  const cancel = (event: Event): void => {
    const { navigationType, sourceElement, destination } = event as NavigateEvent;
    const isReload = navigationType === 'reload' || withoutFragment(destination.url) === loadedAs;
    const isForProgram = !/^(?:https?|about|blob):/.test(destination.url);
    if (!destination.sameDocument && (isReload || sourceElement || isForProgram)) event.preventDefault();
  };
  const listen = navigation.addEventListener.bind(navigation);
  listen('navigate', cancel);
  // A router that listens too cannot take over what has been cancelled.
  navigation.addEventListener = (type, ...rest) => {
    if (type === 'navigate') navigation.removeEventListener(type, cancel);
    listen(type, ...rest);
  };
}
