#include "tests/unit/player.h"

#include <sodium.h>
#include <stdlib.h>

#include "core/protocol/code.h"

Key key_of(char letter) {
    KeyText seed = {"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"};
    Key key;
    seed.text[0] = letter;
    if (sodium_init() < 0 || !key_from_seed(&key, seed.text))
        abort();
    return key;
}

bool player_start(Player *player, Key key, const Header *header, Error *error) {
    *player = (Player){.key = key};
    if (!signed_start(&player->copy, (Match){*header}, error))
        return false;
    player->role = signed_role(&player->copy, &key.public);
    return true;
}

bool player_act(Player *player, Entry entry, Error *error) {
    entry.seat = role_seat(player->role);
    if (!signed_add(&player->copy, entry, error))
        return false;
    signed_sign_chain(&player->copy, entry.seat, &player->key);
    return true;
}

bool player_write(const Player *player, TurnScope scope, Buffer *code, Error *error) {
    TurnAuthor author = {role_seat(player->role), &player->key, player->confirmed, "match",
                         "mail+me@game.test"};
    return turn_write(&player->copy, &author, scope, code, error);
}

bool player_take(Player *player, const Buffer *code, Error *error) {
    Buffer letters = {0};
    Turn turn = {0};
    code_sift(&letters, code->data, code->length);
    bool ok =
        code_unwrap(&(const char *){letters.data}, &turn.bytes, error) &&
        turn_parse(&turn, error) &&
        merge_turn(&player->copy, player->role, &player->key.public, &turn, &player->result, error);
    if (ok && player->result.confirmed > player->confirmed)
        player->confirmed = player->result.confirmed;
    player->has_reply =
        ok && player->result.takes_reply && turn_reply(&turn, &player->copy, &player->key);
    turn_release(&turn);
    buffer_release(&letters);
    return ok;
}
