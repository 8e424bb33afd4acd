//! Turning changes to chunks into changes to files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Anvil, Transaction, journal};
use crate::error::{Error, Result};
use crate::pos::ChunkPos;
use crate::region::{self, MAX_INLINE, Payload, RegionWriter};
use crate::storage::{Changes, RegionKey, Storage};

impl Anvil {
    pub(super) fn save(&mut self, changes: &Changes) -> Result<()> {
        if changes.is_empty() {
            return self.recover();
        }
        let transaction = self.begin()?;
        changes.verify(self)?;
        let mut regions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, payload) in &changes.chunks {
            regions.entry(key.region()).or_default().push((key.pos, payload.as_ref()));
        }
        let (mut written, mut removed) = (Vec::new(), Vec::new());
        for (key, chunks) in &regions {
            let Some(path) = self.layout.region_path(&self.root, key) else {
                return Err(Error::invalid(format!("has no place for {key}")).at(self.path.display()));
            };
            self.stage_region(&transaction, key, &path, chunks, &mut removed)?;
            written.push(path);
        }
        for (path, bytes) in &changes.files {
            journal::confine(&self.root, path)?;
            match bytes {
                Some(bytes) => transaction.staged().write(transaction.path(path), bytes)?,
                None => removed.push(path.clone()),
            }
            written.push(path.clone());
        }
        transaction.commit(&removed)?;
        let mut seen = self.seen();
        for path in &written {
            seen.remove(path);
        }
        Ok(())
    }

    fn stage_region(
        &self,
        transaction: &Transaction<'_>,
        key: &RegionKey,
        path: &Path,
        chunks: &[(ChunkPos, Option<&Payload>)],
        removed: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let (old, staged, to) = (self.region_file(key)?, transaction.staged(), transaction.path(path));
        let mut writer = match &old {
            Some(old) => RegionWriter::over(staged, &to, old)?,
            None if chunks.iter().all(|(_, payload)| payload.is_none()) => return Ok(()),
            None => RegionWriter::new(staged, &to, key.pos)?,
        };
        for &(pos, payload) in chunks {
            let external = old.as_ref().filter(|old| old.is_external(pos));
            match (payload, external.and_then(|old| old.codec(pos))) {
                (None, _) => writer.remove(pos)?,
                // The `.mcc` file is replaced before the region, whose old record must still name its codec.
                (Some(payload), Some(codec)) if payload.data.len() > MAX_INLINE && payload.codec != codec => {
                    writer.put(pos, &payload.clone().recompress(codec, &self.limits)?)?;
                }
                (Some(payload), _) => writer.put(pos, payload)?,
            }
            removed.extend(external.map(|_| path.with_file_name(region::external_name(pos))));
        }
        writer.finish().map(drop)
    }
}
