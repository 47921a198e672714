const CHILDREN = 4;
const CROSS_LINKS = 6;
const HEADINGS = ['Overview', 'Usage', 'Limits'];
const LATE_MS = 300;
/** Every tenth page has a timer, which brings the only link to the page this far after it. */
const LATE_STEP = 3;

export interface Link {
  path: string;
  title: string;
}

export interface Route extends Link {
  sections: { heading: string; text: string }[];
  links: Link[];
  late?: { ms: number; links: Link[] };
}

function linkTo(page: number): Link {
  return (
    [
      { path: '/', title: 'Home' },
      { path: '/about', title: 'About' },
    ][page] ?? { path: `/pages/${page}`, title: `Page ${page}` }
  );
}

/** The pages of an app. A tree of links reaches all but the late ones, and cross links make it a web. */
export function generateRoutes(count: number): Route[] {
  const pages = Array.from({ length: count }, (_, page) => page);
  const early = pages.filter((page) => page % 10 !== LATE_STEP);
  return pages.map((page): Route => {
    const place = early.indexOf(page);
    const children = place < 0 ? [] : early.slice(place * CHILDREN + 1, (place + 1) * CHILDREN + 1);
    const others = Array.from(
      { length: CROSS_LINKS },
      (_, at) => early[(page * 31 + at * at * 17 + at) % early.length]!,
    );
    const link = linkTo(page);
    return {
      ...link,
      sections: HEADINGS.map((heading) => ({
        heading,
        text: `This is what ${link.title} has to say under the heading ${heading}. `.repeat(8).trim(),
      })),
      links: [...new Set([...children, ...others])].map(linkTo),
      ...(page % 10 === 0 && { late: { ms: LATE_MS, links: [linkTo((page + LATE_STEP) % count)] } }),
    };
  });
}
