package io.onefold.s3.internal.policy;

import io.netty.util.NetUtil;
import io.onefold.s3.internal.wire.Numbers;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/** A CIDR block. An address is a block of one, and an IPv4 address mapped into IPv6 is the IPv4 address. */
record Network(BigInteger address, int addressBits, int prefixBits) {
    private static final int V4_BITS = 32;
    private static final int V6_BITS = 128;
    private static final BigInteger V4_MAPPED = BigInteger.valueOf(0xFFFF);
    private static final Pattern LITERAL = Pattern.compile("[0-9a-fA-F:.]{2,45}");

    /** Takes literal addresses only, so no name is ever looked up. */
    static Optional<Network> parse(String text) {
        int slash = text.indexOf('/');
        String literal = slash < 0 ? text : text.substring(0, slash);
        byte[] bytes = LITERAL.matcher(literal).matches() ? NetUtil.createByteArrayFromIpAddressString(literal) : null;
        if (bytes == null) {
            return Optional.empty();
        }
        int bits = bytes.length * Byte.SIZE;
        long prefix = slash < 0 ? bits : Numbers.parse(text.substring(slash + 1));
        if (prefix < 0 || prefix > bits) {
            return Optional.empty();
        }
        BigInteger address = new BigInteger(1, bytes);
        int hostBits = bits - (int) prefix;
        boolean mapped = bits == V6_BITS
                && hostBits <= V4_BITS
                && address.shiftRight(V4_BITS).equals(V4_MAPPED);
        return Optional.of(
                mapped
                        ? new Network(address.subtract(V4_MAPPED.shiftLeft(V4_BITS)), V4_BITS, V4_BITS - hostBits)
                        : new Network(address, bits, (int) prefix));
    }

    boolean liesIn(Network block) {
        return addressBits == block.addressBits
                && prefixBits >= block.prefixBits
                && address.xor(block.address).bitLength() <= addressBits - block.prefixBits;
    }

    /** Amazon takes anything wider than a /8 of IPv4 or a /32 of IPv6 for the public. */
    boolean isNarrow() {
        return prefixBits >= (addressBits == V4_BITS ? 8 : 32);
    }
}
