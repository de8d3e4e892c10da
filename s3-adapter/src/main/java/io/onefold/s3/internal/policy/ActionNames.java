package io.onefold.s3.internal.policy;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the actions that a name or a pattern stands for, in any case. */
final class ActionNames {
    /** Amazon's actions that no call asks a policy about here. Naming one is harmless, where a misspelling is not. */
    private static final List<String> NEVER_CHECKED = Stream.of("""
                    CreateBucket ListAllMyBuckets PutBucketRequestPayment GetBucketAbac PutBucketAbac
                    GetBucketWebsite PutBucketWebsite DeleteBucketWebsite GetBucketLogging PutBucketLogging
                    GetBucketNotification PutBucketNotification GetAccelerateConfiguration PutAccelerateConfiguration
                    GetAnalyticsConfiguration PutAnalyticsConfiguration GetMetricsConfiguration PutMetricsConfiguration
                    GetInventoryConfiguration PutInventoryConfiguration
                    GetIntelligentTieringConfiguration PutIntelligentTieringConfiguration
                    GetReplicationConfiguration PutReplicationConfiguration PauseReplication InitiateReplication
                    ReplicateObject ReplicateDelete ReplicateTags GetObjectVersionForReplication
                    ObjectOwnerOverrideToBucketOwner GetObjectTorrent GetObjectVersionTorrent
                    UpdateObjectEncryption TagResource UntagResource ListTagsForResource
                    CreateBucketMetadataTableConfiguration GetBucketMetadataTableConfiguration
                    DeleteBucketMetadataTableConfiguration UpdateBucketMetadataInventoryTableConfiguration
                    UpdateBucketMetadataJournalTableConfiguration
                    """.strip().split("\\s+", -1))
            .map(name -> "s3:" + name.toLowerCase(Locale.ROOT))
            .toList();

    private ActionNames() {}

    /** Empty if the pattern stands only for actions that Onefold never checks. */
    static Set<Action> matching(String pattern) throws Malformed {
        String lowerCase = pattern.toLowerCase(Locale.ROOT);
        if (!pattern.equals("*") && !lowerCase.startsWith("s3:")) {
            throw Malformed.naming(pattern, "The action %s does not start with s3:");
        }
        Set<Action> matched = EnumSet.noneOf(Action.class);
        for (Action action : Action.values()) {
            if (Wildcards.matches(lowerCase, action.policyName().toLowerCase(Locale.ROOT))) {
                matched.add(action);
            }
        }
        if (matched.isEmpty() && NEVER_CHECKED.stream().noneMatch(name -> Wildcards.matches(lowerCase, name))) {
            throw Malformed.naming(pattern, "The action %s is not one of S3's actions on a bucket or an object.");
        }
        return matched;
    }
}
