const cheerio = require('cheerio');

module.exports = ({ html }) => {
  const $ = cheerio.load(html);
  return $('li.product')
    .map((_, item) => ({
      name: $(item).find('a').text().trim(),
      link: new URL($(item).find('a').attr('href'), 'https://shop.example.com/all/').href,
      price: parseFloat(
        $(item)
          .find('.price')
          .text()
          .replace(/[^\d.]/g, ''),
      ),
    }))
    .get();
};
