#include "cmd/post/post.h"

typedef bool (*Sender)(Post *post, const Route *route, const Notice *notice, Outcome *outcome);

static const Sender senders[] = {
    [ROUTE_JSON] = webhook_send, [ROUTE_SLACK] = slack_send,   [ROUTE_DISCORD] = discord_send,
    [ROUTE_NTFY] = ntfy_send,    [ROUTE_FOLDER] = folder_send,
};

bool post_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    return senders[route->kind](post, route, notice, outcome);
}

void post_release(Post *post) {
    curl_easy_cleanup(post->curl);
    post->curl = NULL;
}
