'use strict';

const pages = [
  { id: 1, parent: null, title: 'Über uns' },
  { id: 2, parent: 1, title: 'Team 10' },
  { id: 3, parent: 1, title: 'Team 9' },
  { id: 4, parent: null, title: 'Angebote' },
];
const collator = new Intl.Collator('de', { numeric: true });
const childrenOf = (parent) =>
  pages
    .filter((page) => page.parent === parent)
    .sort((a, b) => collator.compare(a.title, b.title))
    .map(({ id, title }) => ({ title, children: childrenOf(id) }));

module.exports = childrenOf(null);
