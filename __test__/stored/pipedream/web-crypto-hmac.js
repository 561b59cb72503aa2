export default async ({ secret, payload }) => {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey('raw', encoder.encode(secret), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const signature = await crypto.subtle.sign('HMAC', key, encoder.encode(payload));
  const challenge = await crypto.subtle.digest('SHA-256', encoder.encode(secret));
  return {
    header: `sha256=${Array.from(new Uint8Array(signature), (byte) => byte.toString(16).padStart(2, '0')).join('')}`,
    challenge: btoa(String.fromCharCode(...new Uint8Array(challenge))),
  };
};
