//! Where a decoder's input and output meet.

/// How much of a decoder's input it takes to get to places in its output.
pub struct Progress(Vec<(u32, u32)>);

impl Progress {
    pub fn starting_at(read: usize) -> Self {
        Self(vec![(0, read as u32)])
    }

    pub fn note(&mut self, written: usize, read: usize) {
        if self.0.last().is_some_and(|&(last, _)| written > last as usize) {
            self.0.push((written as u32, read as u32));
        }
    }

    pub fn at(&self, offset: usize) -> usize {
        let first_past = self.0.partition_point(|&(written, _)| (written as usize) < offset);
        self.0[first_past.min(self.0.len() - 1)].1 as usize
    }
}
