package io.onefold.tiering.internal.simulate;

/**
 * Neighbouring blocks that appear and vanish together, so that one decision holds for all of them.
 *
 * @param id counts from 0 over all the sets
 * @param position orders the pieces within a backup
 * @param goneDay the first day whose backup lacks it
 */
record Piece(int id, long position, int blocks, int firstDay, int goneDay) {}
