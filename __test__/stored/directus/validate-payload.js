const Ajv = require('ajv');

const validate = new Ajv({ allErrors: true }).compile({
  type: 'object',
  required: ['email'],
  properties: { name: { type: 'string', minLength: 4 }, email: { type: 'string', pattern: '^\\S+@\\S+$' } },
});

module.exports = ({ customers }) => customers.map((customer) => validate(customer) || validate.errors);
