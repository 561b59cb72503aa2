/**
 * For each package, the body of a step that uses it. They bring large sources, and code in many hands.
 * @type {Record<string, string>}
 */
export const LIBRARY_STEPS = {
  moment: `const moment = require('moment');
    return inputs.parcels.map(({ sentAt }) => moment(sentAt).add(3, 'days').endOf('month').format('dddd, MMMM Do YYYY'));`,
  'date-fns': `const { addBusinessDays, formatDistance, format, parseISO } = require('date-fns');
    return inputs.parcels.map(({ id, sentAt }) => {
      const due = addBusinessDays(parseISO(sentAt), id % 9);
      return [format(due, 'PPpp'), formatDistance(due, parseISO(sentAt))];
    });`,
  xml2js: `const { Builder, parseStringPromise } = require('xml2js');
    return parseStringPromise(new Builder().buildObject({ parcels: { parcel: inputs.parcels } }));`,
  turndown: `const Turndown = require('turndown');
    const items = inputs.parcels.map(({ code, note }) => '<li><a href="/' + code + '">' + code + '</a> <em>' + note + '</em></li>');
    return new Turndown().turndown('<h1>Parcels</h1><ul>' + items.join('') + '</ul>');`,
  qrcode: `const { toString } = require('qrcode');
    return Promise.all(inputs.parcels.slice(0, 10).map(({ code }) => toString(code, { type: 'svg' })));`,
};
