package io.onefold.core.internal.digest;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * SHA-256's compression function on all the lanes of a vector. Word {@code n} of a lane is at {@code n * LANES + lane}, in the state and in the
 * words. No method here has a branch or hands a vector to another, so that the compiler keeps all in registers and never starts over.
 */
final class VectorSha256 {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final int LANES = INTS.length();
    static final int ROUNDS = 64;
    private static final VectorOperators.Binary ROR = VectorOperators.ROR;
    private static final VectorOperators.Binary SHIFT = VectorOperators.LSHR;
    private static final VectorOperators.Binary XOR = VectorOperators.XOR;
    private static final int[] CONSTANTS = Sha256Lanes.fractionsOfRoots(ROUNDS, StrictMath::cbrt);

    private VectorSha256() {}

    /** Takes in one block, which is the first sixteen of the {@link #ROUNDS} words. */
    static void compress(int[] state, int[] words) {
        expand(words);
        mix(state, words);
    }

    private static void expand(int[] words) {
        for (int at = 16 * LANES; at < ROUNDS * LANES; at += LANES) {
            IntVector far = IntVector.fromArray(INTS, words, at - 15 * LANES);
            IntVector near = IntVector.fromArray(INTS, words, at - 2 * LANES);
            IntVector sigma0 =
                    far.lanewise(ROR, 7).lanewise(XOR, far.lanewise(ROR, 18)).lanewise(XOR, far.lanewise(SHIFT, 3));
            IntVector sigma1 = near.lanewise(ROR, 17)
                    .lanewise(XOR, near.lanewise(ROR, 19))
                    .lanewise(XOR, near.lanewise(SHIFT, 10));
            IntVector.fromArray(INTS, words, at - 16 * LANES)
                    .add(IntVector.fromArray(INTS, words, at - 7 * LANES))
                    .add(sigma0)
                    .add(sigma1)
                    .intoArray(words, at);
        }
    }

    private static void mix(int[] state, int[] words) {
        IntVector a = IntVector.fromArray(INTS, state, 0);
        IntVector b = IntVector.fromArray(INTS, state, LANES);
        IntVector c = IntVector.fromArray(INTS, state, 2 * LANES);
        IntVector d = IntVector.fromArray(INTS, state, 3 * LANES);
        IntVector e = IntVector.fromArray(INTS, state, 4 * LANES);
        IntVector f = IntVector.fromArray(INTS, state, 5 * LANES);
        IntVector g = IntVector.fromArray(INTS, state, 6 * LANES);
        IntVector h = IntVector.fromArray(INTS, state, 7 * LANES);
        for (int round = 0; round < ROUNDS; round++) {
            IntVector sum1 =
                    e.lanewise(ROR, 6).lanewise(XOR, e.lanewise(ROR, 11)).lanewise(XOR, e.lanewise(ROR, 25));
            IntVector choice = f.lanewise(XOR, g).and(e).lanewise(XOR, g);
            IntVector first = IntVector.fromArray(INTS, words, round * LANES)
                    .add(CONSTANTS[round])
                    .add(h)
                    .add(choice)
                    .add(sum1);
            IntVector sum0 =
                    a.lanewise(ROR, 2).lanewise(XOR, a.lanewise(ROR, 13)).lanewise(XOR, a.lanewise(ROR, 22));
            IntVector majority = a.or(b).and(c).or(a.and(b));
            h = g;
            g = f;
            f = e;
            e = d.add(first);
            d = c;
            c = b;
            b = a;
            a = sum0.add(majority).add(first);
        }
        IntVector.fromArray(INTS, state, 0).add(a).intoArray(state, 0);
        IntVector.fromArray(INTS, state, LANES).add(b).intoArray(state, LANES);
        IntVector.fromArray(INTS, state, 2 * LANES).add(c).intoArray(state, 2 * LANES);
        IntVector.fromArray(INTS, state, 3 * LANES).add(d).intoArray(state, 3 * LANES);
        IntVector.fromArray(INTS, state, 4 * LANES).add(e).intoArray(state, 4 * LANES);
        IntVector.fromArray(INTS, state, 5 * LANES).add(f).intoArray(state, 5 * LANES);
        IntVector.fromArray(INTS, state, 6 * LANES).add(g).intoArray(state, 6 * LANES);
        IntVector.fromArray(INTS, state, 7 * LANES).add(h).intoArray(state, 7 * LANES);
    }
}
