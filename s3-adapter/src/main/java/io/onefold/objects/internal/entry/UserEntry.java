package io.onefold.objects.internal.entry;

import io.onefold.objects.AccessKey;
import io.onefold.objects.UserInfo;
import io.onefold.objects.Users;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A user. Each of its keys has an entry too, under the key's id, which holds the secret. */
public record UserEntry(String name, Instant created, List<String> keyIds) implements UserInfo {
    /** The first user has no entry until it is given a key. */
    public static final UserEntry FIRST = new UserEntry(Users.FIRST, Instant.EPOCH, List.of());

    public UserEntry {
        keyIds = List.copyOf(keyIds);
    }

    public static UserEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.USER);
        Decoder in = fields.get(Field.KEY_IDS);
        List<String> keyIds = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            keyIds.add(in.text());
        }
        return new UserEntry(Names.nameOf(entry.key()), fields.time(), keyIds);
    }

    public Entry encode() {
        Encoder ids = new Encoder().number(keyIds.size());
        keyIds.forEach(ids::text);
        return new FieldWriter(Format.USER)
                .number(Field.TIME, created.toEpochMilli())
                .add(Field.KEY_IDS, ids)
                .toEntry(Names.USERS.key(name));
    }

    public static Users.Signer decodeKey(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.KEY);
        return new Users.Signer(
                fields.get(Field.OWNER).text(),
                new AccessKey(
                        Names.nameOf(entry.key()), fields.get(Field.SECRET).text()));
    }

    public Entry encodeKey(AccessKey key) {
        return new FieldWriter(Format.KEY)
                .add(Field.OWNER, new Encoder().text(name))
                .add(Field.SECRET, new Encoder().text(key.secret()))
                .toEntry(Names.KEYS.key(key.id()));
    }

    public UserEntry withKeyIds(List<String> changed) {
        return new UserEntry(name, created, changed);
    }
}
