/* A shared folder. Each store keeps one file a match there, holding its latest notice. */
#include "cmd/post/post.h"

bool folder_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    (void)post;
    Buffer text = {0};
    Path path = path_of("%s/grasshopper-%s.txt", route->target,
                        notice->file ? notice->file->id.text : "trial");
    notice_add_text(&text, notice);
    bool ok = file_replace(path.text, &text, SHARED_FILE, &outcome->error);
    buffer_release(&text);
    return ok;
}
