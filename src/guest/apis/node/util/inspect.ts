// Node's own `inspect` and `format`, from the `node-inspect-extracted` package. It is large, so it has its own bundle.
import { format, formatWithOptions, inspect, stripVTControlCharacters } from 'node-inspect-extracted';

export default { format, formatWithOptions, inspect, stripVTControlCharacters };
