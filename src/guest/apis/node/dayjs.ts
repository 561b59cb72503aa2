// The same dayjs as `utils.dayjs`.
declare const native: Loader;

export default native.load<{ dayjs: unknown }>('dayjs').dayjs;
