package io.onefold.core.internal;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.BlobOutput;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.SessionExpiredException;
import io.onefold.core.internal.blob.BlobCheck;
import io.onefold.core.internal.blob.BlobEditor;
import io.onefold.core.internal.blob.BlobReader;
import io.onefold.core.internal.blob.BlobTools;
import io.onefold.core.internal.blob.BlobWriter;
import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Pins;
import io.onefold.core.internal.block.Plan;
import io.onefold.core.internal.block.Trail;
import io.onefold.core.internal.block.WriteSet;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.storage.Roots;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A session: its writes so far, and the streams that it must close if its user does not. */
public final class EngineSession implements Session {
    private final BlobTools tools;
    private final BlockStore blocks;
    private final Roots roots;
    private final WriteSet writes;
    private final Set<BlobOutput> outputs = ConcurrentHashMap.newKeySet();
    private final Set<BlobInput> inputs = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    EngineSession(BlobTools tools, Roots roots) {
        this.tools = tools;
        this.blocks = tools.blocks();
        this.roots = roots;
        writes = blocks.newWriteSet();
    }

    @Override
    public BlobOutput newBlob() {
        BlobOutput output = new BlobWriter(tools, writes(), outputs::remove);
        outputs.add(output);
        return output;
    }

    @Override
    public Blob concat(List<Blob> blobs) throws IOException {
        BlobEditor editor = new BlobEditor(tools, writes());
        for (Blob blob : blobs) {
            editor.append(adopt(blob), 0, blob.size());
        }
        return editor.finish();
    }

    @Override
    public Blob slice(Blob blob, long offset, long length) throws IOException {
        Objects.checkFromIndexSize(offset, length, blob.size());
        BlobEditor editor = new BlobEditor(tools, writes());
        editor.append(adopt(blob), offset, length);
        return editor.finish();
    }

    @Override
    public BlobInput read(Blob blob, long offset, long length) throws IOException {
        Objects.checkFromIndexSize(offset, length, blob.size());
        BlobInput input = new BlobReader(tools, adopt(blob), offset, length, inputs::remove);
        inputs.add(input);
        return input;
    }

    /** A stream that takes the session with it when it is closed. */
    BlobInput readAndClose(Blob blob, long offset, long length) throws IOException {
        return new BlobReader(tools, adopt(blob), offset, length, input -> close());
    }

    @Override
    public void check(Blob blob) throws IOException {
        BlobCheck.run(blocks, adopt(blob), false);
    }

    @Override
    public void verify(Blob blob) throws IOException {
        BlobCheck.run(blocks, adopt(blob), true);
    }

    @Override
    public void renew() {
        writes().pins().renew();
    }

    @Override
    public Address write(Block block) throws IOException {
        writes().pins().adopt(block.references());
        Plan plan = blocks.planner()
                .plan(PlainBlock.of(BlockKind.METADATA, block.references(), block.bytes()), new Trail());
        writes().add(plan);
        return plan.info().address();
    }

    @Override
    public List<Block> read(List<Address> addresses) throws IOException {
        List<PlainBlock> found;
        try {
            requireOpen();
            found = blocks.reader().readAll(addresses);
        } catch (CorruptDataException e) {
            writes.pins().requireEpoch();
            throw e;
        }
        List<Block> result = new ArrayList<>(addresses.size());
        for (PlainBlock block : found) {
            if (block.kind() != BlockKind.METADATA) {
                throw new IllegalArgumentException(addresses.get(result.size()) + " is part of a blob");
            }
            result.add(new Block(block.references(), block.bytes().buffer()));
        }
        return result;
    }

    @Override
    public Optional<Address> root(String name) throws IOException {
        requireOpen();
        return roots.get(name);
    }

    @Override
    public void prepare() throws IOException {
        writes().prepare();
    }

    @Override
    public boolean commit(List<RootChange> changes, Collection<Session> others) throws IOException {
        if (changes.stream().map(RootChange::name).distinct().count() < changes.size()) {
            throw new IllegalArgumentException("a commit may change each root once");
        }
        List<WriteSet> joined = new ArrayList<>();
        for (Session other : others) {
            if (!(other instanceof EngineSession session) || !session.blocks.equals(blocks)) {
                throw new IllegalArgumentException("only sessions of one store can commit together");
            }
            joined.add(session.writes());
        }
        return writes().commit(changes, joined);
    }

    /** For checkpoints, which cut their own chunks. Any thread may plan. */
    public List<Plan> plan(List<PlainBlock> data) throws IOException {
        return tools.planner().plan(data, new Trail());
    }

    public void add(List<Plan> plans) throws IOException {
        writes().requireRoomForData();
        for (Plan plan : plans) {
            writes().add(plan);
        }
    }

    /** For a cluster, whose commits may speak for sessions on other nodes. */
    public Pins pins() {
        return writes().pins();
    }

    private WriteSet writes() {
        requireOpen();
        return writes;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the session is closed");
        }
    }

    private Extent adopt(Blob blob) throws SessionExpiredException {
        if (blob instanceof Extent extent) {
            writes().pins().adopt(extent.references());
            return extent;
        }
        throw new IllegalArgumentException(
                "this blob does not come from Onefold: " + blob.getClass().getName());
    }

    @Override
    public void close() {
        closed = true;
        outputs.forEach(BlobOutput::close);
        inputs.forEach(BlobInput::close);
        writes.close();
    }
}
