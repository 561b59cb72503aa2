const path = require('path');

module.exports = ({ link }) => {
  const file = decodeURIComponent(new URL(link).pathname);
  const { name, ext, dir } = path.parse(file);
  return {
    type: ext.slice(1).toUpperCase(),
    archive: path.join('/archive', dir, '..', `${name}-copy${ext}`),
    base: path.basename(file, ext),
  };
};
