import { useEffect, useState } from 'react';
import { Link } from 'react-router';
import { loadRoute } from './load.js';

export function Page({ path }) {
  const [route, setRoute] = useState();
  const [lateLinks, setLateLinks] = useState([]);
  useEffect(() => void loadRoute(path).then(setRoute), [path]);
  useEffect(() => {
    if (route) document.title = route.title;
    if (!route?.late) return;
    const timer = setTimeout(() => setLateLinks(route.late.links), route.late.ms);
    return () => clearTimeout(timer);
  }, [route]);
  if (!route) return <p>Loading</p>;
  return (
    <main>
      <h1>{route.title}</h1>
      {route.sections.map(({ heading, text }) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <p>{text}</p>
        </section>
      ))}
      <ul>
        {[...route.links, ...lateLinks].map((link, at) => (
          <li key={at}>
            <Link to={link.path}>{link.title}</Link>
          </li>
        ))}
      </ul>
    </main>
  );
}
