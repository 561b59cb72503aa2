// Stands in for the `form-data` package inside axios.
declare const native: Loader;

export default native.load('node/form-data');
