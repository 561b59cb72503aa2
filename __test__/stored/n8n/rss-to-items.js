const { XMLParser } = require('fast-xml-parser');

module.exports = ({ rss }) => {
  const feed = new XMLParser({ ignoreAttributes: false, isArray: (name) => name === 'item' }).parse(rss);
  return feed.rss.channel.item.map((item) => ({
    title: item.title,
    at: new Date(item.pubDate),
    audio: item.enclosure?.['@_url'],
  }));
};
