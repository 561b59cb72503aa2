// Stands in for axios's description of Node, so that it serializes forms and parameters as it does there.
import { Blob, URLSearchParams } from '../globals';
import FormData from './package-form';

export default {
  isNode: true,
  classes: { URLSearchParams, FormData, Blob },
  protocols: ['http', 'https'],
};
