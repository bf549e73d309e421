"""Who may do what. Every URL has a line.

The columns are the route, the least role that may read it, the least that may write to it, and the
thing in `furniture` that its parameter names. ~ is projects/{project}, and - is not offered.
"""

from typing import NamedTuple

_TABLE = """
/health                                 anyone    -
/ready                                  anyone    -
/metrics                                scraper   -
/sign-in/                               anyone    anyone
/sign-in/*/                             anyone    -         link
/join/*/                                anyone    anyone    invitation_secret
/sign-out/                              -         anyone
/oidc/start/                            -         anyone
/oidc/back/                             anyone    -
/oidc/disconnect/                       -         user
/                                       user      user
/new/                                   founder   founder
/account/                               user      user
/account/tokens/*/revoke/               -         user      token

/~/                                     viewer    -
/~/annotate/                            annotator -
/~/jobs/*/                              viewer    manager   job
/~/work/                                viewer    -
/~/alerts/                              viewer    -
/~/volume/                              viewer    -
/~/attention/                           reviewer  reviewer
/~/attention/phrases/                   reviewer  reviewer
/~/attention/try/                       reviewer  reviewer
/~/attention/*/probe/                   reviewer  reviewer  post
/~/attention/*/label/                   reviewer  reviewer  post
/~/mistakes/                            reviewer  reviewer
/~/mistakes/*/                          -         reviewer  post
/~/model/                               viewer    -
/~/model/train/                         manager   manager
/~/model/retrain/                       -         manager
/~/model/import/                        -         manager
/~/model/versions/                      viewer    -
/~/model/versions/*/                    viewer    -         version
/~/model/versions/*/act/                -         manager   version
/~/settings/                            manager   manager
/~/settings/classes/                    manager   manager
/~/settings/classes/*/                  manager   manager   class
/~/settings/classes/*/act/              -         manager   class
/~/briefings/                           viewer    -
/~/briefings/saved/                     viewer    -
/~/briefings/mark/                      -         reviewer
/~/briefings/*/                         viewer    reviewer  briefing
/~/briefings/*/body/                    viewer    -         briefing
/~/briefings/editions/*/                viewer    -         edition
/~/briefings/editions/*/save/           -         reviewer  edition
/~/briefings/editions/*/draft/          viewer    reviewer  edition
/~/briefings/editions/*/draft/document/ viewer    -         edition
/~/briefings/sub-events/*/              viewer    -         sub_event
/~/posts/                               viewer    -
/~/posts/one/                           viewer    -
/~/posts/act/                           -         reviewer
/~/review/                              reviewer  -
/~/review/agreement/                    reviewer  -
/~/review/answer/                       -         annotator
/~/review/dismiss/                      -         reviewer
/~/files/                               reviewer  manager
/~/files/export/                        reviewer  -
/~/files/*/                             manager   manager   import
/~/files/*/undo/                        -         manager   import
/~/sources/                             manager   manager
/~/sources/list/                        manager   -
/~/sources/live/                        viewer    -
/~/sources/*/                           -         manager   source
/~/tracking/                            viewer    -
/~/tracking/state/                      viewer    -
/~/tracking/start/                      manager   manager
/~/tracking/stop/                       -         manager
/~/tracking/rejected/*/rescue/          -         reviewer  rejected
/~/triage/                              viewer    -
/~/triage/act/                          -         annotator
/~/triage/webhook/                      manager   manager
/~/triage/webhook/act/                  -         manager
/~/team/                                manager   -
/~/team/invite/                         -         manager
/~/team/invitations/*/withdraw/         -         manager   invitation
/~/team/*/                              -         manager   member
/~/team/*/reset/                        -         manager   member
/~/team/*/languages/                    manager   manager   member
/~/languages/                           viewer    annotator
/~/settings/hint/                       manager   manager
/~/settings/deleting/                   manager   manager
/~/settings/deleting/let-back/          -         manager
/~/settings/deleting/project/           -         manager
/~/posts/delete/                        -         manager
/~/posts/questions/                     viewer    -
/~/posts/questions/new/                 reviewer  reviewer
/~/posts/questions/*/change/            reviewer  reviewer  question
/~/places/                              viewer    -
/~/places/gazetteer/                    viewer    manager
/~/places/names/                        viewer    -
/~/places/corrections/                  -         annotator
/~/places/corrections/*/withdraw/       -         annotator correction
/~/communities/                         manager   manager
/~/communities/*/name/                  -         manager   community

/api/                                   anyone    -
/api/schema/                            anyone    -
/api/projects/                          user      founder
/api/~/                                 viewer    manager
/api/~/classes/                         viewer    manager
/api/~/classes/*/                       -         manager   class
/api/~/classes/*/merge/                 -         manager   class
/api/~/next/                            -         annotator
/api/~/annotations/                     -         annotator
/api/~/annotations/*/                   -         annotator post_id
/api/~/flags/                           -         annotator
/api/~/flags/*/                         -         reviewer  post_id
/api/~/review/                          reviewer  -
/api/~/agreement/                       reviewer  -
/api/~/members/                         manager   -
/api/~/members/*/                       -         manager   member
/api/~/members/*/sign-in-link/          -         manager   member
/api/~/invitations/                     manager   manager
/api/~/invitations/*/                   -         manager   invitation
/api/~/imports/                         manager   manager
/api/~/imports/*/                       manager   manager   import
/api/~/imports/*/preview/               manager   -         import
/api/~/imports/*/start/                 -         manager   import
/api/~/imports/*/undo/                  -         manager   import
/api/~/jobs/                            viewer    -
/api/~/jobs/*/                          viewer    manager   job
/api/~/posts/                           viewer    -
/api/~/posts/*/                         viewer    -         post_id
/api/~/export/                          reviewer  -
/api/~/labels/                          -         reviewer
/api/~/queue/                           -         reviewer
/api/~/train/                           -         manager
/api/~/models/                          viewer    manager
/api/~/models/*/                        viewer    manager   version
/api/~/models/*/promote/                -         manager   version
/api/~/models/*/file/                   manager   -         version
/api/~/predict/                         -         reviewer
/api/~/probe/                           -         reviewer
/api/~/attention/                       reviewer  -
/api/~/phrases/                         reviewer  -
/api/~/evaluation/                      reviewer  -
/api/~/curve/                           viewer    reviewer
/api/~/mistakes/                        reviewer  -
/api/~/briefings/                       viewer    viewer
/api/~/briefings/*/                     viewer    reviewer  briefing
/api/~/briefings/*/refresh/             -         reviewer  briefing
/api/~/editions/*/                      viewer    -         edition
/api/~/editions/*/save/                 -         reviewer  edition
/api/~/editions/*/document/             viewer    -         edition
/api/~/editions/*/draft/                viewer    reviewer  edition
/api/~/editions/*/draft/document/       viewer    -         edition
/api/~/sub-events/*/posts/              viewer    -         sub_event
/api/~/marks/                           viewer    reviewer
/api/~/batches/                         -         manager
/api/~/sources/                         manager   manager
/api/~/sources/*/                       manager   manager   source
/api/~/tracking/                        viewer    manager
/api/~/tracking/rejected/               viewer    -
/api/~/tracking/rejected/*/rescue/      -         reviewer  rejected
/api/~/triage/                          viewer    annotator
/api/~/webhook/                         manager   manager
/api/~/webhook/secret/                  -         manager
/api/~/webhook/test/                    -         manager
/api/~/webhook/deliveries/              manager   -
/api/~/webhook/retry/                   -         manager
/api/~/hint/                            viewer    manager
/api/~/languages/                       viewer    annotator
/api/~/places/                          viewer    -
/api/~/places/export/                   viewer    -
/api/~/places/gazetteer/                viewer    manager
/api/~/places/names/                    viewer    -
/api/~/places/mentions/                 viewer    -
/api/~/places/corrections/              viewer    annotator
/api/~/places/corrections/*/            -         annotator correction
/api/~/questions/                       viewer    reviewer
/api/~/questions/*/                     viewer    reviewer  question
/api/~/search/                          viewer    -
/api/~/search/class/                    -         manager
/api/~/communities/                     manager   manager
/api/~/communities/*/                   -         manager   community
/api/~/deletions/                       -         manager
/api/~/tombstones/                      -         manager
"""


class Route(NamedTuple):
    path: str
    reads: str
    writes: str
    thing: str = ""


ROUTES = [Route(*line.split()) for line in _TABLE.splitlines() if line]
