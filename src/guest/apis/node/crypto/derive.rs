//! Key derivation. However costly the parameters, the deadline and the memory limit end it.

use super::digests::{Algorithm, with_digest};
use crate::engine::{Args, Js};
use crate::guest::apis::node::{bytes_or_undefined, count, data};

pub fn pbkdf2(args: Args) -> Js {
    let password = data(&args[1])?;
    let salt = data(&args[2])?;
    let rounds = count(&args[3]) as u32;
    let mut key = vec![0; count(&args[4])];
    let derived =
        with_digest!(Algorithm::of(&args[0])?, |D, Mac| pbkdf2::pbkdf2::<Mac>(&password, &salt, rounds, &mut key));
    bytes_or_undefined(derived.is_ok().then_some(key))
}

pub fn hkdf(args: Args) -> Js {
    let secret = data(&args[1])?;
    let salt = data(&args[2])?;
    let info = data(&args[3])?;
    let mut key = vec![0; count(&args[4])];
    let derived = with_digest!(Algorithm::of(&args[0])?, |D| {
        hkdf::SimpleHkdf::<D>::new(Some(&salt), &secret).expand(&info, &mut key)
    });
    bytes_or_undefined(derived.is_ok().then_some(key))
}

pub fn scrypt(args: Args) -> Js {
    let password = data(&args[0])?;
    let salt = data(&args[1])?;
    let mut key = vec![0; count(&args[5])];
    let params = scrypt::Params::new(count(&args[2]) as u8, count(&args[3]) as u32, count(&args[4]) as u32);
    let is_derived =
        params.is_ok_and(|params| key.is_empty() || scrypt::scrypt(&password, &salt, &params, &mut key).is_ok());
    bytes_or_undefined(is_derived.then_some(key))
}
