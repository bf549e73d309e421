"""Posts that an annotator wants a reviewer to look at."""

from annotation.models import Flag, Member, Post


def add(member: Member, post: Post, comment: str = "") -> Flag:
    raised, _ = Flag.objects.update_or_create(
        project=member.project,
        post=post,
        raised_by=member.user,
        resolved=False,
        defaults={"comment": comment},
    )
    return raised


def resolve(post: Post) -> None:
    Flag.objects.filter(post__wording=post.wording_id).update(resolved=True)
