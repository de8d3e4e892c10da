package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Order;
import io.onefold.tiering.internal.format.Slot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The containers for one page's new blocks, which get their slots in the order of their files. */
final class Filling {
    private final Packer packer;
    private final Slot[] slotsByRank = new Slot[Wanted.RANKS];
    private final Map<Long, Order> orders = new TreeMap<>();

    /** The blocks lie in memory in another order, so what a slot depends on is first copied into arrays. */
    Filling(int job, int page, List<Wanted> blocks) {
        Order.@Nullable Item[] items = new Order.Item[Wanted.RANKS];
        int[] sizes = new int[Wanted.RANKS];
        BitSet cold = new BitSet(Wanted.RANKS);
        for (Wanted block : blocks) {
            items[block.rank()] =
                    new Order.Item(block.offer().address(), block.offer().base());
            sizes[block.rank()] = block.offer().bytes();
            cold.set(block.rank(), block.isCold());
        }
        packer = new Packer(job, page);
        Order order = null;
        for (int rank = 0; rank < Wanted.RANKS; rank++) {
            Order.Item item = items[rank];
            if (item != null) {
                Slot slot = packer.place(sizes[rank], cold.get(rank));
                slotsByRank[rank] = slot;
                if (order == null || order.container() != slot.container()) {
                    order = orders.computeIfAbsent(slot.container(), id -> new Order(id, new ArrayList<>()));
                }
                order.blocks().add(item);
            }
        }
    }

    Slot slotOf(Wanted block) {
        return slotsByRank[block.rank()];
    }

    List<Order> orders() {
        return List.copyOf(orders.values());
    }

    ContainerRow rowOf(Order order) {
        return new ContainerRow(order.container(), packer.plannedBytes(order.container()), 0, 0);
    }
}
