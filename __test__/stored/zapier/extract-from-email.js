module.exports = ({ emailBody }) => ({
  addresses: [...new Set(emailBody.match(/[\w.+-]+@[\w-]+\.[\w.]*\w/g))],
  phone: emailBody.match(/\+?\d[\d ()-]{8,}\d/)?.[0].replace(/\D/g, ''),
  fields: Object.fromEntries(
    [...emailBody.matchAll(/^(?<key>\w+): (?<value>.+)$/gm)].map(({ groups }) => [
      groups.key.toLowerCase(),
      groups.value,
    ]),
  ),
});
