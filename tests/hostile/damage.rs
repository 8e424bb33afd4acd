//! A region that has lost its header never passes for an empty one.

use crate::scene::{run, scene, state};

#[test]
fn no_command_takes_a_lost_header_for_no_chunks() {
    for zeroed in [8192, usize::MAX] {
        let folder = scene();
        let mut file = folder.read("world/region/r.1.0.mca");
        file.iter_mut().take(zeroed).for_each(|byte| *byte = 0);
        let before = state(folder.file("world/region/r.1.0.mca", &file).path());
        for line in ["copy-region world out", "digest world", "upgrade world out", "upgrade world --in-place"] {
            run(&folder, line).fails_with("r.1.0.mca");
        }
        run(&folder, "store apply patch world out").exits(2);
        run(&folder, "inspect world").exits(1);
        assert!(run(&folder, "diff world old").exits(1).stdout.contains("the header lists no chunks"));
        assert_eq!(state(folder.path()), before);

        run(&folder, "store import world carried");
        run(&folder, "store export carried again").exits(0);
        assert_eq!(folder.read("again/region/r.1.0.mca"), file);

        let recovered = zeroed == 8192;
        run(&folder, "repair world out").exits(if recovered { 0 } else { 1 });
        assert_eq!(folder.chunks("out/region/r.1.0.mca").len(), if recovered { 4 } else { 0 });
    }
}
