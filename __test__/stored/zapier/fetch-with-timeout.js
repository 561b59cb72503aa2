module.exports = async ({ api }) => {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), 10);
  try {
    await fetch(`${api}/never`, { signal: controller.signal });
    return 'answered';
  } catch (error) {
    return { name: error.name, aborted: controller.signal.aborted };
  } finally {
    clearTimeout(timer);
  }
};
