module.exports = ({ modelReply }) => {
  const [, fenced = modelReply] = modelReply.match(/```(?:json)?\s*([\s\S]*?)```/) ?? [];
  try {
    return JSON.parse(fenced);
  } catch (error) {
    return { repaired: JSON.parse(fenced.replace(/,\s*([}\]])/g, '$1')), because: error.name };
  }
};
