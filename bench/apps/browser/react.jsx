import { lazy, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes, useLocation } from 'react-router';
import { Page } from './react-page.jsx';

const About = lazy(() => import('./react-about.jsx'));

function App() {
  const { pathname } = useLocation();
  return (
    <>
      <nav>
        <img src="/assets/logo.svg" alt="" />
        <Link to="/">Home</Link>
        <Link to="/about">About</Link>
      </nav>
      <Suspense fallback={<p>Loading</p>}>
        <Routes>
          <Route path="/about" element={<About />} />
          <Route path="*" element={<Page key={pathname} path={pathname} />} />
        </Routes>
      </Suspense>
    </>
  );
}

createRoot(document.getElementById('app')).render(
  <BrowserRouter>
    <App />
  </BrowserRouter>,
);
