import { addBusinessDays, differenceInCalendarDays, format, formatDistance, parseISO } from 'date-fns';

export default ({ orders, issuedAt }) =>
  orders.map(({ placedAt }) => {
    const due = addBusinessDays(parseISO(placedAt), 10);
    const today = new Date(issuedAt * 1000);
    return [
      format(due, 'EEE do MMM yyyy'),
      differenceInCalendarDays(due, today),
      formatDistance(due, today, { addSuffix: true }),
    ];
  });
