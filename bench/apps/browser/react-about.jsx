// A chunk of its own, without which its route has neither title nor links.
import { Page } from './react-page.jsx';

export default function About() {
  return <Page path="/about" />;
}
