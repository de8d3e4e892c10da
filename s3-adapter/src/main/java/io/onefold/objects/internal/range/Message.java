package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What one node's table asks of another's. Each may be repeated. All but a {@link Tail} are answered with a {@link Verdict}. */
sealed interface Message permits Proposal, Message.Hold, Message.Release, Message.Tail, Message.Build {
    int PROPOSAL = 0;
    int HOLD = 1;
    int RELEASE = 2;
    int TAIL = 3;
    int BUILD = 4;

    /** Asks an owner to commit nothing until the release, or for this long. */
    record Hold(Receipt receipt, int limitMillis) implements Message {
        @Override
        public void write(Encoder out) {
            receipt.write(out.number(HOLD));
            out.number(limitMillis);
        }
    }

    record Release(Receipt receipt) implements Message {
        @Override
        public void write(Encoder out) {
            receipt.write(out.number(RELEASE));
        }
    }

    /** Asks for a log's batches after the one with the number {@code known}, up to {@code head}. */
    record Tail(long generation, int range, Address head, int known) implements Message {
        @Override
        public void write(Encoder out) {
            out.number(TAIL)
                    .number(generation)
                    .number(range)
                    .references(List.of(head))
                    .number(known);
        }
    }

    /** Asks for a part of a merge to be built and put under its root. */
    record Build(long generation, int part) implements Message {
        @Override
        public void write(Encoder out) {
            out.number(BUILD).number(generation).number(part);
        }
    }

    void write(Encoder out);

    static Message read(Decoder in) throws IOException {
        int most = Integer.MAX_VALUE;
        return switch (in.numberUpTo(BUILD)) {
            case PROPOSAL -> Proposal.read(in);
            case HOLD -> new Hold(Receipt.read(in), in.numberUpTo(most));
            case RELEASE -> new Release(Receipt.read(in));
            case TAIL ->
                new Tail(in.number(), in.numberUpTo(most), in.references().getFirst(), in.numberUpTo(most));
            default -> new Build(in.number(), in.numberUpTo(most));
        };
    }

    /** Joins a message's or an answer's references and bytes. */
    static byte[] pack(Encoder content) {
        List<Address> references = content.toReferences();
        Encoder out = Encoder.of(Format.MESSAGE).number(references.size());
        references.forEach(address -> out.raw(address.toBytes()));
        return out.bytes(content.toBytes()).toBytes();
    }

    static Decoder unpack(byte[] packed) throws IOException {
        Decoder in = new Decoder(packed, List.of()).expect(Format.MESSAGE);
        List<Address> references = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            references.add(Address.readFrom(ByteBuffer.wrap(in.raw(Address.BYTES))));
        }
        return new Decoder(in.bytes(), references);
    }
}
