import { z } from 'zod';

const Customer = z.object({
  id: z.number().int(),
  name: z.string().trim().min(4),
  email: z.email(),
  tags: z.array(z.string()).default([]),
});

export default function ({ customers }: { customers: unknown[] }) {
  return customers.map((customer) => {
    const result = Customer.safeParse(customer);
    return result.success
      ? result.data
      : result.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  });
}
