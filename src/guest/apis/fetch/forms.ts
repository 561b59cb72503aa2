// The bundle of files and forms, which `fetch`, axios and `form-data` share.
import { Blob, bytesOf, File } from './blob';
import { FormData } from './form-data';
import { quoted, randomHex, readMultipart, writeMultipart } from './multipart';

const forms = { Blob, File, FormData, bytesOf, quoted, randomHex, readMultipart, writeMultipart };

export type Forms = typeof forms;
export default forms;
