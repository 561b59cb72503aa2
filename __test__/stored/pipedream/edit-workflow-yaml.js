import * as yaml from 'js-yaml';

export default ({ workflowYaml }) => {
  const workflow = yaml.load(workflowYaml);
  workflow.jobs.test.steps.push({ run: 'npm run lint\nnpm test' });
  return yaml.dump(workflow);
};
