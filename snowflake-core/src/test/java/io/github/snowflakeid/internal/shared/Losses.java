package io.github.snowflakeid.internal.shared;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * States the assumption under which a store that forgets repeats nothing, and follows each node against it.
 *
 * <p>A write gains ticks if it is a claim or an extension. The assumption: no write gains ticks on a node whose mark is
 * still below what was lost, unless its writer could know that a grace was open. In practice, nobody claims before the
 * loss is noticed, and the holder is back before the grace closes. A node on which that fails is no longer checked.
 *
 * <p>The protocol's side is checked here and in {@link SimulatedProcess}: whoever knows of a grace gains nothing, a grace
 * lasts its whole time, and one successful step of a holder opens a grace and puts its mark back.
 */
final class Losses {

    int count;
    int mended;

    private final Map<Integer, Long> lostMarks = new HashMap<>();
    private final Set<Integer> outsideTheAssumption = new HashSet<>();

    void lose(int node, long mark) {
        lostMarks.merge(node, mark, Math::max);
    }

    /** Called as a write that gains ticks lands on a stored mark. */
    void gain(int node, long stored, boolean knewOfGrace) {
        Simulation.check(!knewOfGrace, "ticks were gained during a grace");
        Long lost = lostMarks.remove(node);
        if (lost != null && stored < lost) {
            outsideTheAssumption.add(node);
        } else if (lost != null && isCovered(node)) {
            mended++;
        }
    }

    boolean isCovered(int node) {
        return !outsideTheAssumption.contains(node);
    }

    boolean mayLackItsMark(int node) {
        return lostMarks.containsKey(node) || !isCovered(node);
    }
}
