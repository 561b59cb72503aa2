const CryptoJS = require('crypto-js');

module.exports = ({ secret, payload }) => {
  const sealed = CryptoJS.AES.encrypt(payload, secret).toString();
  return {
    signature: CryptoJS.enc.Base64.stringify(CryptoJS.HmacSHA256(payload, secret)),
    opened: CryptoJS.AES.decrypt(sealed, secret).toString(CryptoJS.enc.Utf8),
  };
};
