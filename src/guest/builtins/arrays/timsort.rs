//! TimSort, making exactly V8's comparisons in V8's order. That order decides the result when a comparator is
//! inconsistent, as many in real code are.

const MIN_GALLOP: usize = 7;

struct Sorter<'a, T, F> {
    items: &'a mut [T],
    is_less: F,
    /// The start and length of each run that is not yet merged.
    runs: Vec<(usize, usize)>,
    min_gallop: usize,
}

pub fn sort<T: Copy, E>(items: &mut [T], is_less: impl FnMut(T, T) -> Result<bool, E>) -> Result<(), E> {
    let len = items.len();
    let shift = (usize::BITS - len.leading_zeros()).saturating_sub(6);
    let min_run = (len >> shift) + usize::from(len & ((1 << shift) - 1) != 0);
    let mut sorter = Sorter { items, is_less, runs: Vec::new(), min_gallop: MIN_GALLOP };
    let mut start = 0;
    while start < len {
        let natural = sorter.natural_run(start)?;
        let run = natural.max(min_run.min(len - start));
        sorter.insert_each(start, start + natural..start + run)?;
        sorter.runs.push((start, run));
        sorter.collapse(false)?;
        start += run;
    }
    sorter.collapse(true)
}

/// The first index at which `is_past` holds, searched for in growing steps from `hint`.
fn gallop<T: Copy, E>(items: &[T], hint: usize, mut is_past: impl FnMut(T) -> Result<bool, E>) -> Result<usize, E> {
    let goes_down = is_past(items[hint])?;
    let reach = if goes_down { hint + 1 } else { items.len() - hint };
    let mut near = 0;
    let mut far = 1;
    while far < reach && is_past(items[if goes_down { hint - far } else { hint + far }])? == goes_down {
        (near, far) = (far, far * 2 + 1);
    }
    let far = far.min(reach);
    let (mut low, mut high) = if goes_down { (hint + 1 - far, hint - near) } else { (hint + near + 1, hint + far) };
    while low < high {
        let middle = low + (high - low) / 2;
        if is_past(items[middle])? { high = middle } else { low = middle + 1 }
    }
    Ok(high)
}

impl<T: Copy, E, F: FnMut(T, T) -> Result<bool, E>> Sorter<'_, T, F> {
    /// Reverses a run that descends.
    fn natural_run(&mut self, start: usize) -> Result<usize, E> {
        let rest = &mut self.items[start..];
        if rest.len() < 2 {
            return Ok(1);
        }
        let descends = (self.is_less)(rest[1], rest[0])?;
        let mut len = 2;
        while len < rest.len() && (self.is_less)(rest[len], rest[len - 1])? == descends {
            len += 1;
        }
        if descends {
            rest[..len].reverse();
        }
        Ok(len)
    }

    fn insert_each(&mut self, start: usize, unsorted: std::ops::Range<usize>) -> Result<(), E> {
        for next in unsorted {
            let mut low = start;
            let mut high = next;
            let item = self.items[next];
            while low < high {
                let middle = low + (high - low) / 2;
                if (self.is_less)(item, self.items[middle])? { high = middle } else { low = middle + 1 }
            }
            self.items.copy_within(low..next, low + 1);
            self.items[low] = item;
        }
        Ok(())
    }

    fn collapse(&mut self, completely: bool) -> Result<(), E> {
        while let Some(n) = self.runs.len().checked_sub(2) {
            let len = |run: usize| self.runs[run].1;
            let is_balanced = |run: usize| run < 2 || len(run - 2) > len(run - 1) + len(run);
            if completely || !is_balanced(n + 1) || !is_balanced(n) {
                self.merge(if n > 0 && len(n - 1) < len(n + 1) { n - 1 } else { n })?;
            } else if len(n) <= len(n + 1) {
                self.merge(n)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn merge(&mut self, run: usize) -> Result<(), E> {
        let ((start, _), (middle, right_len)) = (self.runs[run], self.runs.remove(run + 1));
        self.runs[run].1 += right_len;
        // What is already in place at either end stays out of the merge.
        let first_right = self.items[middle];
        let last_left = self.items[middle - 1];
        let start = start + gallop(&self.items[start..middle], 0, |item| (self.is_less)(first_right, item))?;
        if start == middle {
            return Ok(());
        }
        let right = &self.items[middle..middle + right_len];
        match gallop(right, right_len - 1, |item| Ok(!(self.is_less)(item, last_left)?))? {
            0 => Ok(()),
            len if middle - start <= len => self.merge_upwards(start, middle, middle + len),
            len => self.merge_downwards(start, middle, middle + len),
        }
    }

    /// The left run is set aside. Its last item is known to go last, so the merge ends when only that one is left.
    fn merge_upwards(&mut self, start: usize, middle: usize, end: usize) -> Result<(), E> {
        let aside = self.items[start..middle].to_vec();
        let mut left = &aside[..];
        let mut right = middle;
        let mut pace = Pace::default();
        let mut step = (0, 1);
        loop {
            let to = right - left.len();
            self.items[to..to + step.0].copy_from_slice(&left[..step.0]);
            self.items.copy_within(right..right + step.1, to);
            (left, right) = (&left[step.0..], right + step.1);
            if right == end || left.len() <= 1 {
                break;
            }
            let next_left = left[0];
            let next_right = self.items[right];
            step = match pace.next(step, &mut self.min_gallop) {
                Move::Compare if (self.is_less)(next_right, next_left)? => (0, 1),
                Move::Compare | Move::OneLeft => (1, 0),
                Move::GallopLeft => (gallop(left, 0, |item| (self.is_less)(next_right, item))?, 0),
                Move::OneRight => (0, 1),
                Move::GallopRight => {
                    (0, gallop(&self.items[right..end], 0, |item| Ok(!(self.is_less)(item, next_left)?))?)
                }
            };
        }
        self.items.copy_within(right..end, right - left.len());
        self.items[end - left.len()..end].copy_from_slice(left);
        Ok(())
    }

    /// The mirror image, with the right run set aside.
    fn merge_downwards(&mut self, start: usize, middle: usize, end: usize) -> Result<(), E> {
        let aside = self.items[middle..end].to_vec();
        let mut left = middle;
        let mut right = &aside[..];
        let mut pace = Pace::default();
        let mut step = (1, 0);
        loop {
            let to = left + right.len();
            let kept = right.len() - step.1;
            self.items.copy_within(left - step.0..left, to - step.0);
            self.items[to - step.1..to].copy_from_slice(&right[kept..]);
            (left, right) = (left - step.0, &right[..kept]);
            if left == start || right.len() <= 1 {
                break;
            }
            let lefts = &self.items[start..left];
            let next_right = right[right.len() - 1];
            let next_left = lefts[lefts.len() - 1];
            step = match pace.next(step, &mut self.min_gallop) {
                Move::Compare if (self.is_less)(next_right, next_left)? => (1, 0),
                Move::Compare | Move::OneRight => (0, 1),
                Move::GallopLeft => {
                    (lefts.len() - gallop(lefts, lefts.len() - 1, |item| (self.is_less)(next_right, item))?, 0)
                }
                Move::OneLeft => (1, 0),
                Move::GallopRight => {
                    (0, right.len() - gallop(right, right.len() - 1, |item| Ok(!(self.is_less)(item, next_left)?))?)
                }
            };
        }
        self.items.copy_within(start..left, start + right.len());
        self.items[start..start + right.len()].copy_from_slice(right);
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Move {
    Compare,
    GallopLeft,
    OneRight,
    GallopRight,
    OneLeft,
}

/// Switches a merge between taking items one by one and galloping, by how often one side has won in a row.
#[derive(Default)]
struct Pace {
    last: Option<Move>,
    wins: (usize, usize),
}

impl Pace {
    /// `step` is how many items the last move took from the left and from the right.
    fn next(&mut self, step: (usize, usize), min_gallop: &mut usize) -> Move {
        let next = match self.last {
            None => Move::Compare,
            Some(Move::Compare) => {
                self.wins = if step.0 > 0 { (self.wins.0 + 1, 0) } else { (0, self.wins.1 + 1) };
                if self.wins.0.max(self.wins.1) >= *min_gallop { Move::GallopLeft } else { Move::Compare }
            }
            Some(Move::GallopLeft) => {
                self.wins.0 = step.0;
                Move::OneRight
            }
            Some(Move::OneRight) => Move::GallopRight,
            Some(Move::GallopRight) => {
                self.wins.1 = step.1;
                Move::OneLeft
            }
            Some(Move::OneLeft) if self.wins.0.max(self.wins.1) >= MIN_GALLOP => {
                *min_gallop = (*min_gallop - 1).max(1);
                Move::GallopLeft
            }
            Some(Move::OneLeft) => {
                *min_gallop += 1;
                self.wins = (0, 0);
                Move::Compare
            }
        };
        *self.last.insert(next)
    }
}
