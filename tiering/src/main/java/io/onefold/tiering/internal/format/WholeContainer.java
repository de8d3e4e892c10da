package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import java.io.IOException;

/** A container that has been downloaded, and whose frames all match their checksums. */
public final class WholeContainer {
    private final ContainerTable table;
    private final Bytes content;
    private int openNumber = -1;
    private Bytes openFrame = Bytes.EMPTY;

    private WholeContainer(ContainerTable table, Bytes content) {
        this.table = table;
        this.content = content;
    }

    /** One that is missing counts as damaged. */
    public static WholeContainer fetch(Vault vault, long id) throws IOException {
        Bytes content;
        try {
            content = vault.cloud().get(Ids.containerName(id)).content();
        } catch (MissingObjectException e) {
            throw ContainerTable.damaged(vault, id, "it is missing");
        }
        ContainerTable table = ContainerTable.in(vault, id, content);
        for (int frame = 0; frame < table.frames(); frame++) {
            table.cutOut(frame, content, 0);
        }
        return new WholeContainer(table, content);
    }

    public ContainerTable table() {
        return table;
    }

    /** It keeps one frame open, so ask in order. */
    public StoredBlock block(int ordinal) throws DamagedContainerException {
        if (table.frameOf(ordinal) != openNumber) {
            openFrame = table.open(table.frameOf(ordinal), content, 0);
            openNumber = table.frameOf(ordinal);
        }
        return table.blockIn(openFrame, ordinal);
    }
}
