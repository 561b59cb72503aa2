module.exports = ({ token }) => {
  const [header, claims] = token.split('.', 2).map((part) => {
    const binary = atob(part.replace(/-/g, '+').replace(/_/g, '/'));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (char) => char.charCodeAt(0))));
  });
  return { algorithm: header.alg, name: claims.name, expires: new Date(claims.exp * 1000).toUTCString() };
};
