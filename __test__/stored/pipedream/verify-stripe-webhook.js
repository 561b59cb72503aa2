import crypto from 'crypto';

export default async function ({ secret, payload, stripeHeader }) {
  const { t, v1 } = Object.fromEntries(stripeHeader.split(',').map((part) => part.split('=')));
  const check = (body) =>
    crypto.timingSafeEqual(crypto.createHmac('sha256', secret).update(`${t}.${body}`).digest(), Buffer.from(v1, 'hex'));
  return { genuine: check(payload), tampered: check(`${payload} `) };
}
