import { marked } from 'marked';
import Handlebars from 'handlebars';

export default function ({ markdown, customers }) {
  Handlebars.registerHelper('first', (name) => name.split(' ')[0]);
  const render = Handlebars.compile('<h1>Hi {{first name}}</h1>{{{body}}}{{#if email}}<p>Sent to {{email}}</p>{{/if}}');
  return customers.map((customer) => render({ ...customer, body: marked.parse(markdown) }));
}
