from django.db import migrations

# These go together: no held job has a reviewer's origin, and no invoice a template's. A planner that does not know
# it walks a whole list in search of rows that are not there.
FORWARD = "CREATE STATISTICS job_filters (mcv) ON workflow_id, status, tray, origin FROM jobs_job"


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_history_is_fixed")]
    operations = [migrations.RunSQL(FORWARD, "DROP STATISTICS job_filters")]
