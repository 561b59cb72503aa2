// A small workflow, and the loop that runs its steps.
import type { CodeNode, Sandbox, WorkflowRun } from 'code-node-sandbox';

const NODES: CodeNode[] = [
  {
    id: 'total',
    fieldMappings: { items: '{{trigger.order.items}}', title: 'Order {{trigger.order.id}}' },
    code: `function run({ items, title }) {
      const amount = items.reduce((sum, item) => sum + item.quantity * item.price, 0);
      console.log(title, amount);
      return { title, amount };
    }`,
  },
  {
    id: 'discount',
    // It fails for an order without a coupon.
    continueOnFailure: true,
    fieldMappings: { amount: '{{total.amount}}', coupon: '{{trigger.order.coupon}}' },
    code: `function run({ amount, coupon }) {
      return { amount: amount * (1 - coupon.percent / 100) };
    }`,
  },
];

export type Reporter = Pick<WorkflowRun, 'emit' | 'log'>;

/** Gives each node's output by its id. */
export async function runWorkflow(sandbox: Sandbox, trigger: unknown, reporter: Reporter): Promise<object> {
  const run: WorkflowRun = { outputs: { trigger }, failedNodeIds: new Set(), ...reporter };
  for (const node of NODES) {
    if (await sandbox.handleCodeNode(node, run)) throw new Error(`The node ${node.id} failed`);
  }
  return run.outputs;
}
