module.exports = function ({ html }) {
  const text = html
    .replace(/<[^>]*>/g, ' ')
    .replace(/&amp;/g, '&')
    .replace(/\s+/g, ' ')
    .trim();
  const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)].filter((part) => part.isWordLike);
  return { excerpt: `${text.slice(0, 24)}…`, bytes: Buffer.byteLength(text), minutes: Math.ceil(words.length / 200) };
};
