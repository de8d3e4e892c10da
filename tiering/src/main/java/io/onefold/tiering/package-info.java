/**
 * The cloud tier: several stores share one S3 bucket, and upload only the blocks that none has uploaded before. Start with
 * {@link io.onefold.tiering.Tier}.
 */
@NullMarked
package io.onefold.tiering;

import org.jspecify.annotations.NullMarked;
