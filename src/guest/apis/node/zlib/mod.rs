//! Compression, on zlib-rs. The output grows in the run's own memory, so the limit ends a small input that swells.

use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Method, Status, Strategy};

use super::{count, data};
use crate::engine::{Args, Js, Value};
use crate::guest::modules::Natives;
use crate::slot;

const CHUNK_BYTES: usize = 16 * 1024;
const GZIP_MAGIC: u8 = 0x1f;

pub const NATIVES: Natives = &[
    ("deflate", 2, |args| reply(deflate(&data(&args[0])?, &Options::read(&args[1])?))),
    ("inflate", 2, |args| reply(inflate(&data(&args[0])?, &Options::read(&args[1])?))),
    ("crc32", 2, crc32),
];

struct Options {
    /// In zlib's convention: negative for no header, plus 16 for gzip, plus 32 to detect the header.
    window_bits: i32,
    level: i32,
    mem_level: i32,
    strategy: i32,
    dictionary: Vec<u8>,
    max_output: usize,
    /// Whether input that stops short is an error.
    must_end: bool,
}

impl Options {
    fn read(options: &Value) -> Js<Self> {
        let int = |key| Ok(options.get(key)?.to_number()? as i32);
        Ok(Self {
            window_bits: int("windowBits")?,
            level: int("level")?,
            mem_level: int("memLevel")?,
            strategy: int("strategy")?,
            dictionary: data(&options.get("dictionary")?)?,
            max_output: count(&options.get("maxOutputLength")?),
            must_end: options.get("mustEnd")?.is_truthy(),
        })
    }
}

/// Node's code, and zlib's message.
struct Problem(&'static str, &'static str);

const TOO_LARGE: Problem = Problem("ERR_BUFFER_TOO_LARGE", "");
const BAD_OPTIONS: Problem = Problem("Z_STREAM_ERROR", "stream error");

/// The bytes, or `[code, message]`.
fn reply(result: Result<Vec<u8>, Problem>) -> Js {
    match result {
        Ok(bytes) => Value::bytes(&bytes),
        Err(Problem(code, message)) => Value::array([Value::string(code)?, Value::string(message)?]),
    }
}

fn crc32(args: Args) -> Js {
    Ok(f64::from(zlib_rs::crc32::crc32(count(&args[1]) as u32, &data(&args[0])?)).into())
}

fn append(output: &mut Vec<u8>, chunk: &[u8], options: &Options) -> Result<(), Problem> {
    output.extend_from_slice(chunk);
    slot::tick();
    if output.len() > options.max_output { Err(TOO_LARGE) } else { Ok(()) }
}

fn deflate(input: &[u8], options: &Options) -> Result<Vec<u8>, Problem> {
    let &Options { window_bits, level, mem_level, .. } = options;
    // The crate panics on what it does not take.
    if !matches!((window_bits, level, mem_level), (-15..=-9 | 9..=15 | 25..=31, -1..=9, 1..=9)) {
        return Err(BAD_OPTIONS);
    }
    let strategy = Strategy::try_from(options.strategy).map_err(|_| BAD_OPTIONS)?;
    let config = DeflateConfig { level, method: Method::Deflated, window_bits, mem_level, strategy };
    let mut stream = Deflate::new_with_config(config);
    if !options.dictionary.is_empty() && window_bits <= 15 {
        stream.set_dictionary(&options.dictionary).map_err(|_| BAD_OPTIONS)?;
    }
    let mut output = Vec::new();
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let rest = &input[stream.total_in() as usize..];
        let status = stream.compress(rest, &mut chunk, DeflateFlush::Finish).map_err(|_| BAD_OPTIONS)?;
        let written = stream.total_out() as usize - output.len();
        append(&mut output, &chunk[..written], options)?;
        if status == Status::StreamEnd {
            return Ok(output);
        }
    }
}

/// A gzip file may be several in a row. Node ignores what follows any other stream, and zeros after a gzip one.
fn inflate(input: &[u8], options: &Options) -> Result<Vec<u8>, Problem> {
    if !matches!(options.window_bits, -15..=-8 | 8..=15 | 24..=31 | 40..=47) {
        return Err(BAD_OPTIONS);
    }
    let is_gzip = options.window_bits > 15 && input.first() == Some(&GZIP_MAGIC);
    let mut output = Vec::new();
    let mut rest = inflate_one(input, options, &mut output)?;
    while is_gzip && rest.first().is_some_and(|&byte| byte != 0) {
        rest = inflate_one(rest, options, &mut output)?;
    }
    Ok(output)
}

/// Gives the input that follows the stream.
fn inflate_one<'a>(input: &'a [u8], options: &Options, output: &mut Vec<u8>) -> Result<&'a [u8], Problem> {
    let dictionary = &options.dictionary;
    let bad_dictionary = |_| Problem("Z_NEED_DICT", "Bad dictionary");
    let mut stream = Inflate::new(options.window_bits > 0, options.window_bits.unsigned_abs() as u8);
    if options.window_bits < 0 && !dictionary.is_empty() {
        stream.set_dictionary(dictionary).map_err(bad_dictionary)?;
    }
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let written_before = stream.total_out();
        let result = stream.decompress(&input[stream.total_in() as usize..], &mut chunk, InflateFlush::NoFlush);
        append(output, &chunk[..(stream.total_out() - written_before) as usize], options)?;
        match result {
            Ok(Status::Ok) => {}
            Ok(Status::StreamEnd) => return Ok(&input[stream.total_in() as usize..]),
            Ok(Status::BufError) if options.must_end => return Err(Problem("Z_BUF_ERROR", "unexpected end of file")),
            Ok(Status::BufError) => return Ok(&[]),
            Err(InflateError::NeedDict { .. }) if dictionary.is_empty() => {
                return Err(Problem("Z_NEED_DICT", "Missing dictionary"));
            }
            Err(InflateError::NeedDict { .. }) => drop(stream.set_dictionary(dictionary).map_err(bad_dictionary)?),
            Err(error) => return Err(Problem("Z_DATA_ERROR", stream.error_message().unwrap_or(error.as_str()))),
        }
    }
}
