package tidemark.peers;

import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.repeatSecondlyForever;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TimeOfDay.hourAndMinuteOfDay;
import static org.quartz.TriggerBuilder.newTrigger;

import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.quartz.Calendar;
import org.quartz.JobDataMap;
import org.quartz.ScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.calendar.*;
import org.quartz.impl.matchers.GroupMatcher;

/** A schedule with every kind of trigger and calendar. Only the trigger "tick" is due before 2100. */
final class QuartzSample {
  private static final TimeZone BERLIN = TimeZone.getTimeZone("Europe/Berlin");
  private static final Date LATER = Date.from(Instant.parse("2100-01-01T00:00:00Z"));

  static Map<String, ?> store(Message command) throws Exception {
    var scheduler = QuartzNode.open(command);
    for (var entry : calendars().entrySet()) scheduler.addCalendar(entry.getKey(), entry.getValue(), false, false);

    var data = new JobDataMap(Map.of("region", "\u534e\u4e1c a=b", "two words", " line\nbreak"));
    if (!command.flag("org.quartz.jobStore.useProperties")) data.put("id", 9007199254740993L);
    var report = newJob(QuartzNode.Report.class).withIdentity("report").usingJobData(data);
    scheduler.addJob(report.storeDurably().build(), false);

    var officeHours = dailyTimeIntervalSchedule().withIntervalInMinutes(15).onMondayThroughFriday()
        .startingDailyAt(hourAndMinuteOfDay(9, 0)).endingDailyAt(hourAndMinuteOfDay(17, 30));
    var triggers = List.of(
        trigger("tick", repeatSecondlyForever()).startNow(),
        trigger("once", simpleSchedule()).usingJobData("order", "17").withPriority(9),
        trigger("nightly", cronSchedule("0 30 2 * * ?").inTimeZone(BERLIN)).modifiedByCalendar("holidays"),
        trigger("monthEnd", cronSchedule("0 0 18 LW * ?").withMisfireHandlingInstructionDoNothing()),
        trigger("fortnightly", calendarIntervalSchedule().withIntervalInWeeks(2).inTimeZone(BERLIN)),
        trigger("officeHours", officeHours),
        trigger("paused", repeatSecondlyForever(60)).withIdentity("paused", "maintenance"));
    for (var trigger : triggers) scheduler.scheduleJob(trigger.build());
    scheduler.pauseTriggers(GroupMatcher.triggerGroupEquals("maintenance"));
    scheduler.shutdown();
    return Map.of();
  }

  private static TriggerBuilder<?> trigger(String name, ScheduleBuilder<?> schedule) {
    return newTrigger().withIdentity(name).forJob("report").startAt(LATER).withSchedule(schedule);
  }

  private static Map<String, Calendar> calendars() throws ParseException {
    var christmas = GregorianCalendar.from(LocalDate.of(2026, 12, 25).atStartOfDay(BERLIN.toZoneId()));
    var holidays = new HolidayCalendar(new WeeklyCalendar(), BERLIN);
    holidays.setDescription("Weekends and holidays");
    holidays.addExcludedDate(christmas.getTime());
    var annual = new AnnualCalendar(BERLIN);
    annual.setDayExcluded(christmas, true);
    var monthly = new MonthlyCalendar();
    monthly.setDayExcluded(1, true);
    monthly.setDayExcluded(31, true);
    var daily = new DailyCalendar("09:00", "17:30:15:250");
    daily.setInvertTimeRange(true);
    var cron = new CronCalendar(null, "* * 0-5 ? * *", BERLIN);
    return Map.of("holidays", holidays, "annual", annual, "monthly", monthly, "daily", daily, "cron", cron);
  }
}
