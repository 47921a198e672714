import { createApp, h, onUnmounted, ref } from 'vue';
import { createRouter, createWebHashHistory, RouterLink, RouterView, useRoute } from 'vue-router';
import { loadRoute } from './load.js';

const anchor = ({ path, title }) => h(RouterLink, { to: path }, () => title);

const Page = {
  setup() {
    const route = ref();
    let timer;
    void loadRoute(useRoute().path).then((loaded) => {
      route.value = loaded;
      document.title = loaded.title;
      if (loaded.late) timer = setTimeout(() => route.value.links.push(...loaded.late.links), loaded.late.ms);
    });
    onUnmounted(() => clearTimeout(timer));
    return () => {
      if (!route.value) return h('p', 'Loading');
      const { title, sections, links } = route.value;
      const parts = sections.map(({ heading, text }) => h('section', [h('h2', heading), h('p', text)]));
      const items = links.map((link) => h('li', anchor(link)));
      return h('main', [h('h1', title), ...parts, h('ul', items)]);
    };
  },
};

const App = {
  setup() {
    const route = useRoute();
    return () => [
      h('nav', [h('img', { src: '/assets/logo.svg', alt: '' }), anchor({ path: '/', title: 'Home' })]),
      h(RouterView, { key: route.path }),
    ];
  },
};

const router = createRouter({ history: createWebHashHistory(), routes: [{ path: '/:path(.*)', component: Page }] });
createApp(App).use(router).mount('#app');
